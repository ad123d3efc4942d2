about: A generator context manager owns the session, patches in the timeout, and reports through warnings.
lost: {}
