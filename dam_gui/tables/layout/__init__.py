"""Where the table lies in a sheet, and what each of its columns is."""
