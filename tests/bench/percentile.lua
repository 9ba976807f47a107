-- wrk reports no 95th percentile of its own.
function done(summary, latency)
  print(summary.requests > 0 and latency:percentile(95) / 1000 or "inf")
end
