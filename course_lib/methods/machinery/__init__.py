"""What makes ridge, the lasso, LARS, PCR and subset selection careful or fast. The methods read well without it."""
