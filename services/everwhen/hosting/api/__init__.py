"""The API's messages: checking requests, paging, and turning stored records into responses."""
