"""Flask: the webhook receiver, the pages and first-run set-up."""
