detach {{ database }}
