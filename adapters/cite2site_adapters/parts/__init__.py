"""What several families of formats are read with."""
