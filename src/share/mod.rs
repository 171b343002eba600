//! Links, hand-ins and the class table.
