"""The ОКПД2 classifier, and the other reference tables that a specification draws on."""
