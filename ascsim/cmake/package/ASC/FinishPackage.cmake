# Runs in a build folder after `ascsim package`. One library holds the host side and the kernels, so
# it stands for each file that the toolkit would leave.
set(vendor "packages/vendors/${NAME}")
set(library "${vendor}/op_api/lib/libcust_opapi.so")
file(COPY "${vendor}/op_api/include/" DESTINATION autogen)
file(COPY "${library}" DESTINATION op_host)
file(WRITE op_host/libcust_opmaster_rt2.0.a "!<arch>\n")
configure_file("${library}" "op_kernel/ascendc_kernels/binary/${UNIT}/${NAME}.o" COPYONLY)
file(WRITE "${vendor}/bin/set_env.bash" [=[
vendor=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
export ASCEND_CUSTOM_OPP_PATH="$vendor${ASCEND_CUSTOM_OPP_PATH:+:$ASCEND_CUSTOM_OPP_PATH}"
export LD_LIBRARY_PATH="$vendor/op_api/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
]=])

# The installer is a script with an archive after it.
file(WRITE CMakeFiles/ascsim_installer/head [=[#!/bin/sh
set -e
target=$ASCEND_OPP_PATH
for argument; do
  case $argument in
    --install-path=*) target=${argument#*=} ;;
    --quiet | --force) ;;
    *) echo "$0: unknown argument $argument; there is --install-path=DIR" >&2; exit 2 ;;
  esac
done
mkdir -p "${target:?give --install-path=DIR, or source set_env.sh}"
sed '1,/^exit$/d' "$0" | tar -xzf - -C "$target"
echo "installed for ascsim in $target/vendors"
exit
]=])
execute_process(
  COMMAND "${CMAKE_COMMAND}" -E tar czf ../CMakeFiles/ascsim_installer/archive "vendors/${NAME}"
  WORKING_DIRECTORY packages COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND "${CMAKE_COMMAND}" -E cat head archive
  WORKING_DIRECTORY CMakeFiles/ascsim_installer OUTPUT_FILE "${INSTALLER}" COMMAND_ERROR_IS_FATAL ANY)
file(CHMOD "${INSTALLER}" PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE)
