flipstone_cold_folder()

# The files of web/ become strings in the program.
flipstone_glob(shared web *.js *.css *.html)
flipstone_glob(play web/play *.js *.css)
flipstone_glob(study web/study *.js *.css)
flipstone_embed(web_assets.inc ${CMAKE_CURRENT_SOURCE_DIR}/web ${shared} ${play} ${study})

flipstone_library(report
  SOURCES
    chart.cpp cross_table.cpp insight_pictures.cpp match_report.cpp page.cpp review_report.cpp
  PUBLIC flipstone::arena flipstone::study)
target_include_directories(flipstone_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# Apart, since a page of matches needs nothing of training, nor protobuf.
flipstone_library(run_report
  SOURCES
    run_report.cpp run_reporter.cpp run_summary.cpp sweep_report.cpp tensorboard.cpp writing.cpp
  PUBLIC flipstone::report flipstone::sweep
  PRIVATE protobuf::libprotobuf)
