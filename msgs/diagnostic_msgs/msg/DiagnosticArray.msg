std_msgs/Header header
DiagnosticStatus[] status
