Door[] doors
