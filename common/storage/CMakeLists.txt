owlpost_library(storage owlpost::base RocksDB::rocksdb-shared ZLIB::ZLIB)
