greeting: hello
password: none
command: httpd -f -p 8080
volume: false
spin: false
