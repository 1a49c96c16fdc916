"""Turn the references that documents already make to code into citations and claims."""
