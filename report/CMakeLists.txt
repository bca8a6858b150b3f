flipstone_cold_folder()

# The files of web/ become strings in the program.
set(assets "")
foreach(name board.js play.html play.js style.css viewer.js)
  file(READ ${PROJECT_SOURCE_DIR}/web/${name} text)
  string(APPEND assets "{\"${name}\", R\"asset(${text})asset\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/web/${name})
endforeach()
file(CONFIGURE OUTPUT web_assets.inc CONTENT "@assets@" @ONLY)

flipstone_library(report
  SOURCES chart.cpp match_report.cpp page.cpp review_report.cpp run_report.cpp
  PUBLIC flipstone::arena flipstone::study)
target_include_directories(flipstone_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
