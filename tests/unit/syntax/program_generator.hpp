// Random programs that parse. One seed picks the program, and another how it is spaced.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace leat::syntax {

class ProgramGenerator {
public:
  /// Without `breaks`, every statement stays on one line and has no comment.
  ProgramGenerator(std::uint32_t program_seed, std::uint32_t spacing_seed, bool breaks)
      : program_(program_seed), spacing_(spacing_seed), breaks_(breaks) {}

  std::string statement() { return expand("<top>", 0); }

private:
  using Forms = std::vector<std::string_view>;

  /// In a form, `·` is one space, a space is one or more blanks, `¬` any blanks, `¶` a place that
  /// also takes line ends and comments, and `§` the end of a statement. The first form of a rule
  /// ends the recursion.
  static Forms forms(std::string_view rule) {
    if (rule == "top") {
      return {"<statement>", "<statement>", "<statement>", "type T =¶ <type>",
              "effect E {¶get¬:¬<type>¬->¶<type>§ctl stop : Int -> Unit¶}"};
    }
    if (rule == "statement") {
      return {"<stage>", "let <pattern> = ¶<chain>", "let n:¬<type> = <chain>", "<chain>"};
    }
    if (rule == "chain") {
      return {"<stage>", "<stage>¶|¶<stage>", "<stage> ¶? ¶<stage>¶&&¶<stage>"};
    }
    if (rule == "stage") {
      return {
          "ls -l",
          "git <value> <value> ...$xs",
          "A=1 ^make <value> >¬out 2>&1",
          "m.f <value> <<¬$text",
          "if $ok <block> ¶elsif is-file $p <block> ¶else <block>",
          "case $v [¶`a: ¶<block>¶,¶_: <block>¶]",
          "kv.put(¶<expression>¶,¶2¶)",
          "return <value>",
          "handle { <statement>¶} ¶with (E init 0) as e {¶get(n)¬=>¶n + 1§stop() => { <chain> }¶}",
          "handle ¶e.get(1) ¶with E as e { get(n)¬=>¬resume n with param }"};
    }
    if (rule == "block") {
      return {"{ ¶}", "{ ¶<statement>¶}", "{¶|¬<pattern> y¬|¶<statement>§<statement>¶}"};
    }
    if (rule == "value") {
      return {"word",
              "42",
              "'a··b'",
              "\"x·$y·!{·a··b·}\"",
              "--k=$r[a]",
              "src/{a,b}*",
              "stash@{0}",
              "$r[¶a¶][0]?",
              "$r[a] ?? ¶1",
              "<block>",
              "!{¶<chain>¶}",
              "(¶<chain>¶)",
              "`ok <value>",
              "[¶<value>¶,¶<value>¶]",
              "[¶k: ¶<value>¶,¶...$r¶,¶]",
              "[¶]",
              "[:]",
              "$[¶<expression>¶]"};
    }
    if (rule == "expression") {
      return {"n",
              "-1",
              "(¶<expression>¶)¬*¬-¬x",
              "1¬-¬<expression>",
              "not b¶&&¶<expression>",
              "f(¶<expression>¶).g",
              "[¶a: ¶<expression>¶]",
              "$r[a]¶??¶2¬<=¬3"};
    }
    if (rule == "pattern") {
      return {"x", "_", "[¶<pattern>¶,¶...rest¶]", "[¶k:¶<pattern>¶]"};
    }
    return {"Int",
            "Map <type>",
            "[¶<type>¶]",
            "[¶a?:¶<type>¶,¶...¶]",
            "{¶<type>¶->¶()¶}",
            "<¶`a <type>¶|¶`b¶>"};
  }

  std::string_view any_of(std::initializer_list<std::string_view> choices) {
    return *(choices.begin() + (spacing_() % choices.size()));
  }

  std::string expand(std::string_view form, int depth) {
    constexpr int deepest = 7;
    std::string text;
    const auto skip = [&](std::string_view mark) {
      const bool found = form.starts_with(mark);
      form.remove_prefix(found ? mark.size() : 0);
      return found;
    };
    while (!form.empty()) {
      if (skip(" ")) {
        text += any_of({" ", " ", "   ", "\t"});
      } else if (skip("·")) {
        text += ' ';
      } else if (skip("¬")) {
        text += any_of({"", " ", "  "});
      } else if (skip("¶")) {
        text += breaks_ ? any_of({"", "", "", " ", " ", "\n", "\r\n\n\n  ", " # note \n", " \\\n "})
                        : any_of({"", " ", "  "});
      } else if (skip("§")) {
        text += breaks_ ? any_of({";", "\n", " ;\n", "\n\n# note\n"}) : any_of({";", " ; "});
      } else if (form.size() > 1 && form[0] == '<' && form[1] >= 'a' && form[1] <= 'z') {
        const std::size_t end = form.find('>');
        const Forms choices = forms(form.substr(1, end - 1));
        text += expand(choices[depth < deepest ? program_() % choices.size() : 0], depth + 1);
        form.remove_prefix(end + 1);
      } else {
        text += form.front();
        form.remove_prefix(1);
      }
    }
    return text;
  }

  std::mt19937 program_;
  std::mt19937 spacing_;
  bool breaks_;
};

} // namespace leat::syntax
