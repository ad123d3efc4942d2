about: Returned exceptions have their message in __str__.
lost: {retry_resilience: 2}
