target_sources(shoal_objects PRIVATE
  api/environment.c
  api/profile.c
  device/recorder.c
  trace/call.c
  trace/events.c
  trace/file.c
  trace/page.c
  trace/profile.c
  trace/svg.c
)
