about: A generator manager swallows the failure, so the loop goes round with a wait.
lost: {}
