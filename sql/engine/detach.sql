detach database if exists {{ database }}
