cmake_minimum_required(VERSION 3.19)
project(wend NONE)
find_package(ament_cmake_core REQUIRED)

set(WEND_TRANSPORT rclgo CACHE STRING "How the program reaches ROS 2: dds or rclgo")
get_filename_component(root "${CMAKE_CURRENT_SOURCE_DIR}" REALPATH)
get_filename_component(root "${root}" DIRECTORY)

add_custom_target(program ALL
  COMMAND scripts/go-for ${WEND_TRANSPORT} build -o "${CMAKE_CURRENT_BINARY_DIR}/wend" ./cmd/wend
  WORKING_DIRECTORY "${root}" VERBATIM)
install(CODE "execute_process(
  COMMAND \"${root}/scripts/install\" \"${CMAKE_CURRENT_BINARY_DIR}/wend\" \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}\"
  OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)")

ament_package()
