about: asyncio.timeout round a thread gives the request none; async with.
lost:
  explicit_timeout: 2
  retry_resilience: 2
