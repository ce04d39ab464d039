foreach(part cpu ascend)
  add_subdirectory(${part})
endforeach()
