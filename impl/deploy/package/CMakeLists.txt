# What "cmake --install" puts beside the programs, and the Debian package that "cpack" makes of all of it.
install(FILES weir.service DESTINATION lib/systemd/system)
install(FILES weir.sysusers DESTINATION lib/sysusers.d RENAME weir.conf)
install(FILES weir.toml DESTINATION share/weir)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION share/doc/weir)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/weir)
install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY
  COMMAND \"${CMAKE_CURRENT_SOURCE_DIR}/write-manuals\" \"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}\" \"${CMAKE_CURRENT_BINARY_DIR}/share\")")
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/share/ DESTINATION share)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Weir project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "follows feeds and hands what is wanted to a download client")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "A headless daemon for RSS rules and subscriptions, and one Newznab/Torznab
endpoint in front of many indexers. With weir-conform, its black-box suite.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "ca-certificates, init-system-helpers, tzdata, systemd | systemd-standalone-sysusers | systemd-sysusers")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "faketime, iproute2")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, redis-server, yt-dlp")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA postinst prerm postrm)
list(TRANSFORM CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
