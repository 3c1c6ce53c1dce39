"""From a roller's log to pass counts on a grid."""
