release: byline migrate
web: byline web
worker: byline worker
clock: byline clock
