# What `cmake --install` lays out, and the .deb and tarball that `cpack` makes of it.

include(GNUInstallDirs)

set(packaging ${PROJECT_SOURCE_DIR}/packaging)
set(data ${CMAKE_INSTALL_DATADIR})
configure_file(${packaging}/leat.1.in leat.1 @ONLY)

install(TARGETS leat)
install(FILES ${PROJECT_BINARY_DIR}/leat.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${packaging}/completions/leat.bash RENAME leat
        DESTINATION ${data}/bash-completion/completions)
install(FILES ${packaging}/completions/leat.fish DESTINATION ${data}/fish/vendor_completions.d)
# Under /usr, Debian's zsh looks only in the second folder.
foreach(folder site-functions vendor-completions)
  install(FILES ${packaging}/completions/leat.zsh RENAME _leat DESTINATION ${data}/zsh/${folder})
endforeach()
install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE NOTICES.md TYPE DOC)
install(DIRECTORY docs examples editors TYPE DOC USE_SOURCE_PERMISSIONS
        PATTERN node_modules EXCLUDE)

# A binary holds code from these libraries, so it travels with the notices of the very versions
# that it was built from. NOTICES.md lists them.
foreach(package libboost1.81-dev libc6-dev libfmt-dev
                libpcre2-dev libseccomp-dev libstdc++-12-dev libtomlplusplus-dev
                libutf8proc-dev libxxhash-dev libyaml-dev)
  install(FILES /usr/share/doc/${package}/copyright RENAME ${package}.txt
          DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices OPTIONAL)
endforeach()
# Those notices only point to these two.
install(FILES /usr/share/common-licenses/GPL-3 /usr/share/common-licenses/LGPL-2.1
        DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices OPTIONAL)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "the leat authors")
set(CPACK_PACKAGE_FILE_NAME leat-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION shells)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${packaging}/debian/postinst ${packaging}/debian/postrm)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "leat infers the types of a whole script before it runs any of it, and checks
JSON, YAML and TOML input against the way that the script uses it.")
if(NOT LEAT_STATIC)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
include(CPack)
