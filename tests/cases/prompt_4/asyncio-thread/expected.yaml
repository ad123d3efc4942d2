about: It runs the request in a thread from asyncio, and waits with asyncio.sleep.
lost: {}
