cmake_minimum_required(VERSION 4.4)
project(example C)

find_package(sw4ck 1 REQUIRED)
add_executable(example curvilinear4sg.c)
target_link_libraries(example PRIVATE sw4ck::sw4ck)
