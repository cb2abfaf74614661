"""Our extension of the ordering model: context, rules and word vectors."""
