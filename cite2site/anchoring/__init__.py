"""Receipt + document -> where the words are now. Pure: no I/O."""
