/* Stands in for wsl.exe under Wine, which cannot wait for a Linux program. It hands WSL_UTF8 and its raw command line
   to the test on loopback port PORT, and copies its standard streams to and from the stand-in that the test starts. */

#include <winsock2.h>
#include <stdio.h>
#include <stdlib.h>

static SOCKET test;

static DWORD WINAPI copyInput(void *unused) {
  char bytes[4096];
  DWORD count;
  while (ReadFile(GetStdHandle(STD_INPUT_HANDLE), bytes, sizeof bytes, &count, NULL) && count) send(test, bytes, count, 0);
  return shutdown(test, SD_SEND);
}

int main(void) {
  WSADATA started;
  struct sockaddr_in address = { AF_INET, htons(PORT), { .s_addr = htonl(INADDR_LOOPBACK) } };
  char bytes[4096];
  DWORD written;
  WSAStartup(MAKEWORD(2, 2), &started);
  test = socket(AF_INET, SOCK_STREAM, 0);
  if (connect(test, (struct sockaddr *)&address, sizeof address)) return 1;
  send(test, bytes, snprintf(bytes, sizeof bytes, "%s %s", getenv("WSL_UTF8"), GetCommandLineA()), 0);
  recv(test, bytes, 1, 0);
  CreateThread(NULL, 0, copyInput, NULL, 0, NULL);
  for (int count; (count = recv(test, bytes, sizeof bytes, 0)) > 0;) {
    WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), bytes, count, &written, NULL);
  }
  return 0;
}
