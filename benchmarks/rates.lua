-- For wrk: asks for each address of a file in turn, and counts the answers that are 200.
local threads, requests, turn = {}, {}, 0
good = 0

function setup(thread)
  table.insert(threads, thread)
end

function init(arguments)
  for address in io.lines(arguments[1]) do
    table.insert(requests, wrk.format("GET", address))
  end
end

function request()
  turn = turn % #requests + 1
  return requests[turn]
end

function response(status)
  if status == 200 then good = good + 1 end
end

function done(summary)
  io.write(string.format('{"good": %d, "answers": %d, "microseconds": %d}\n',
    threads[1]:get("good"), summary.requests, summary.duration))
end
