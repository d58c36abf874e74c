"""What a fit is made from: vector tables, knowledge and a corpus."""
