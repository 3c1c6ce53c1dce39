"""The specification, and the verdict, remedial work and release of a lift."""
