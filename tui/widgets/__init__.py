"""The parts that screens are made of. They may read a session, and never change one."""
