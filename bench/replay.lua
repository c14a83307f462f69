-- Sends the requests of a file (each ends in a NUL byte) in turn, and prints one line of JSON.
--
-- There is no response() on purpose: with one, wrk copies every reply into Lua, which slows the
-- fastest server most and so flatters the others.

local requests, position = {}, 0

function init(arguments)
  local file = assert(io.open(arguments[1], "rb"))
  for text in file:read("*a"):gmatch("%Z+") do
    requests[#requests + 1] = text
  end
  file:close()
end

function request()
  position = position % #requests + 1
  return requests[position]
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format(
    '{"microseconds": %d, "replies": %d, "refused": %d, "broken": %d, "p99": %d}',
    summary.duration,
    summary.requests,
    errors.status,
    errors.connect + errors.read + errors.write + errors.timeout,
    latency:percentile(99)
  ))
end
