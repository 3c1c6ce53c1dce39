"""What every layer stands on: errors, progress, language, compiling and files."""
