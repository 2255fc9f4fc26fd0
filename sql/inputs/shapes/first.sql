{{ column }}[1]
