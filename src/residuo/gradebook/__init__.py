"""The one package that talks to nbgrader: its gradebook, its autograder and formgrader."""
