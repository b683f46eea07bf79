cmake_minimum_required(VERSION 3.25...4.1)
project(horner LANGUAGES CXX)

find_package(twinkern 0.1 REQUIRED)

add_executable(horner horner.cpp)
target_link_libraries(horner PRIVATE twinkern::twinkern)
