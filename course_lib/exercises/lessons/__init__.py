"""The course's exercises, one file a lesson. These files hold the solutions."""
