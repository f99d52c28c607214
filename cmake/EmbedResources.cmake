# cmake -DOBJECTS=... -DOUTPUT=... -P: writes the objects' recorded resources as a C string.
set(text "")
foreach(object IN LISTS OBJECTS)
  file(READ ${object}.resources recorded HEX)
  string(APPEND text ${recorded})
endforeach()
string(REGEX REPLACE "(..)" "0x\\1," text "${text}")
file(WRITE ${OUTPUT} "const char compiler_log[] = {${text}0};\n")
