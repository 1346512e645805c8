"""The library's interface: functions, the repository, runs and their parts."""
