-- A pandoc filter that points the manual's links at where write-manual puts each file, and refuses a broken one.

local page = PANDOC_STATE.input_files[1]
local folder = page:match("^docs/") or ""
local to_top = page == "README.md" and "" or folder == "" and "../" or "../../"

local function moved(address)
  if address:match("^%a+:") or address:match("^#") then
    return address
  end
  local path, fragment = (folder .. address):gsub("^docs/%.%./", ""):match("^([^#]*)(.*)$")
  assert(io.open(path), page .. " links to " .. path .. ", which is not there"):close()
  if path == "README.md" then
    path = "Manual.html"
  elseif path:match("^LICENSE") then
    path = "licences/brikscope/" .. path
  elseif path:match("^docs/") or path:match("^examples") or path:match("^[^/]*%.md$") then
    path = "manual/" .. path:gsub("%.md$", ".html")
  else
    return nil
  end
  return to_top .. path .. fragment
end

-- A link to the source code is left as plain text.
function Link(link)
  local target = moved(link.target)
  if not target then
    return link.content
  end
  link.target = target
  return link
end

function Image(image)
  image.src = assert(moved(image.src), image.src .. " is not in docs/images")
  return image
end

function Meta(meta)
  meta.contents = page ~= "README.md" and to_top .. "Manual.html#manual"
  return meta
end
