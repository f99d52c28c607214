# cmake -DRECORDS=... -DSUFFIX=... -DOUTPUT=... -P: writes the files' text as one C string.
set(text "")
foreach(record IN LISTS RECORDS)
  file(READ ${record}${SUFFIX} recorded HEX)
  string(APPEND text ${recorded})
endforeach()
string(REGEX REPLACE "(..)" "0x\\1," text "${text}")
file(WRITE ${OUTPUT} "const char embedded_resources[] = {${text}10, 0};\n")
