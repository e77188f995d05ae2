// For LD_PRELOAD: close() reports a full quota, as a network file system may, for each file that is open for writing
// and whose path ends in $FAILING_CLOSE.
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int close(int descriptor) {
  char link[64], path[4096] = "";
  snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
  const char* const ending = getenv("FAILING_CLOSE");
  const long start = readlink(link, path, sizeof path - 1) - (long)strlen(ending);
  const int fails =
      start >= 0 && strcmp(path + start, ending) == 0 && (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY;
  const int status = (int)syscall(SYS_close, descriptor);
  if (!fails) return status;
  errno = EDQUOT;
  return -1;
}
