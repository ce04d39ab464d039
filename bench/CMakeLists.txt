foreach(part cpu ascend linear)
  add_subdirectory(${part})
endforeach()
