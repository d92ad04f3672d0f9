-- For wrk: posts each line of a file in turn. A line is the label that is expected, a tab, and the body.
-- With "check" after the file, which needs a thread for each connection, it counts the answers with another label.
local requests, labels, at = {}, {}, 0
local threads = {}
wrong = 0

function setup(thread)
  table.insert(threads, thread)
  thread:set("number", #threads)
end

function init(args)
  for line in io.lines(args[1]) do
    local label, body = line:match("^(.-)\t(.*)$")
    table.insert(labels, '"label":' .. label)
    table.insert(requests, wrk.format("POST", "/predict", { ["Content-Type"] = "application/json" }, body))
  end
  at = 37 * number
  if args[2] == "check" then
    response = function(status, _, body)
      if status == 200 and not body:find(labels[at], 1, true) then wrong = wrong + 1 end
    end
  end
end

function request()
  at = at % #requests + 1
  return requests[at]
end

function done(summary, latency)
  local all, errors = 0, summary.errors
  for _, thread in ipairs(threads) do all = all + thread:get("wrong") end
  print(string.format(
    '{"requests": %d, "seconds": %f, "wrong": %d, "refused": %d, "lost": %d, "slowest": %f}',
    summary.requests, summary.duration / 1e6, all, errors.status,
    errors.connect + errors.read + errors.write + errors.timeout, latency:percentile(99) / 1000))
end
