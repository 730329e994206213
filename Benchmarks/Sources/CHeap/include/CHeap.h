/// The bytes that malloc has handed out and not got back.
long heap_bytes(void);
